sources += files(
  'abi.c',
  'array.c',
  'check.c',
  'digest.c',
  'error.c',
  'heap.c',
  'layout.c',
  'shared_copy.c',
  'sort.c',
  'trie.c',
)
