"""The command line of annotate.py and `ssa-annotate`."""

from argparse import Namespace
from pathlib import Path

from ssa_core.apps.annotation import Wanted
from ssa_core.cli import flags
from ssa_core.errors import UsageError
from ssa_core.io.files import read_lines

from ..annotating.driver import Request, annotate
from ..annotating.jobs import Annotations
from ..annotating.parts import FORMATS
from ..runtime.runners import Runner
from .job_parser import Arguments, JobParser


def main(argv: Arguments = None) -> int:
    """Link, tag, embed and label a corpus, here or on a cluster.

    An INPUT is a file or folder, local or hdfs://, of Parquet or of JSON lines, which may be gz,
    bz2, xz or zst. Each document comes out, in order, with its id and what you ask for.

    example:
      ssa-annotate -r hadoop hdfs:///news --link --tag --keep title,text,year \\
          --model models/en -o hdfs:///annotated
    """
    parser = JobParser("ssa-annotate", main, " INPUT... --link --tag --embed --model DIR -o DIR")
    parser.add_model_flag("the model", replaces=False)
    help = "a new folder for the part files; local or hdfs://"
    parser.add_argument("-o", "--output-dir", required=True, metavar="DIR", help=help)
    parser.add_argument("--format", choices=FORMATS, default="jsonl", help="(default: %(default)s)")
    help = "the fields to copy, beside the id"
    parser.add_argument(
        "--keep", type=flags.names, action="extend", default=[], metavar="FIELD,...", help=help
    )
    for role in ("text", "title", "id"):
        parser.add_argument(f"--{role}-field", metavar="FIELD", help=f'if it is not "{role}"')
    help = "succeed though some records cannot be used"
    parser.add_argument("--allow-bad", action="store_true", help=help)
    flags.add_languages(parser)

    group = parser.add_argument_group("what each document gets")
    group.add_argument("--link", action="store_true", help="mentions, as from `ssa link`")
    group.add_argument("--tag", action="store_true", help="tags, as from `ssa tag`")
    group.add_argument("--embed", action="store_true", help="a vector, as from `ssa embed`")
    group.add_argument("--classifier", metavar="FILE", help="a label, by `ssa classify --save`")
    group = parser.add_argument_group("as for those commands")
    group.add_argument("--vocabulary", metavar="FILE", help="your own terms, to link and tag with")
    group.add_argument("--top", type=flags.count, default=Wanted.top, metavar="N", help="of tags")
    group.add_argument("--exclude", type=Path, metavar="FILE", help="what is no tag")
    group.add_argument("--encoding", default="utf-8", help="of those two files")
    group.add_argument("--multi", action="store_true", help="none, one or several labels")
    for kind in ("link", "tag", "label"):
        group.add_argument(f"--{kind}-threshold", type=float, metavar="P")
    return parser.run(argv, "INPUT", _annotate)


def _annotate(options: Namespace, runner: Runner) -> None:
    if not (options.link or options.tag or options.embed or options.classifier):
        raise UsageError("say what to do: --link, --tag, --embed or --classifier FILE")
    if options.vocabulary and not (options.link or options.tag):
        raise UsageError("--vocabulary goes with --link or --tag")
    excluded = read_lines(options.exclude, options.encoding) if options.exclude else ()
    wanted = Wanted(
        options.link,
        options.tag,
        options.embed,
        options.link_threshold,
        options.tag_threshold,
        options.label_threshold or 0,
        options.top,
        [*filter(None, map(str.strip, excluded))],
        options.multi,
    )
    fields = {"text": options.text_field, "title": options.title_field, "id": options.id_field}
    annotations = Annotations(
        options.model,
        options.languages,
        wanted,
        options.vocabulary,
        options.encoding,
        options.classifier,
        {role: name for role, name in fields.items() if name},
        [*dict.fromkeys(options.keep)],
    )
    request = Request(
        options.files, options.output_dir, options.format, annotations, options.allow_bad
    )
    annotate(request, runner)
