sources += files(
  'abi.c',
  'array.c',
  'cell_map.c',
  'check.c',
  'digest.c',
  'error.c',
  'heap.c',
  'layout.c',
  'radix_sort.c',
  'shared_copy.c',
  'sort.c',
  'trie.c',
)
