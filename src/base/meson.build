sources += files(
  'copy.c',
  'digest.c',
  'error.c',
  'heap.c',
  'replace.c',
  'sort.c',
  'system.c',
  'trie.c',
)
