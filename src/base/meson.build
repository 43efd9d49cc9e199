sources += files(
  'digest.c',
  'error.c',
  'heap.c',
  'sort.c',
  'system.c',
  'trie.c',
)
