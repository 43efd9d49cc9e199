sources += files(
  'shared_copy.c',
  'digest.c',
  'error.c',
  'heap.c',
  'sort.c',
  'trie.c',
)
