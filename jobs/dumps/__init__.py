"""From a wiki's name or a file to pages: download, containers, XML and users' documents."""
