"""Installing the toolchain and building the pages and the runners."""
