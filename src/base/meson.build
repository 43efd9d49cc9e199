sources += files(
  'digest.c',
  'error.c',
  'heap.c',
  'replace.c',
  'sort.c',
  'system.c',
  'trie.c',
)
