"""The fourth job of cl-msr: the translation matrix between contexts (Kennedy & Hirst 2.2)."""

from dataclasses import dataclass

from jobs.bridging.mapping import Associations, GuestSeeds, HostSeeds, SeedPairs
from jobs.plumbing.job import Job
from jobs.plumbing.records import Key, Records


@dataclass(frozen=True)
class MappingPlan:
    guest_contexts: int
    host_nouns: int
    host_contexts: int
    min_pmi: float


class MapContexts(Job[MappingPlan]):
    """cl-msr: associating the contexts of the two languages."""

    READS = ("input",)

    def mapper_init(self) -> None:
        self.associations = Associations(
            self.table(GuestSeeds).matrix(self.plan.guest_contexts),
            self.table(SeedPairs).matrix(self.plan.host_nouns),
            self.table(HostSeeds).matrix(self.plan.host_contexts),
        )

    def mapper(self, key: Key, contexts: range) -> Records:
        mapping = self.associations.mapping(contexts, self.plan.min_pmi)
        self.increment_counter("ssa", "mappings", len(mapping.weights))
        yield Key("mapping", key.number), mapping


if __name__ == "__main__":
    MapContexts.run()
