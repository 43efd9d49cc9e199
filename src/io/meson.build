io_sources = files()
io_dependencies = []
