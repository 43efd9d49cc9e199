// Making and freeing the parts of a band's working memory for shapes.
#include "bodies/shapes/workspace.h"

#include "bodies/shapes/terrain_outline.h"

outline_cache *sl_workspace_outlines(shape_workspace *workspace, heap *heap)
{
    if (workspace->outlines)
        return workspace->outlines;
    workspace->outlines = sl_alloc_zeroed(heap, sizeof *workspace->outlines);
    if (workspace->outlines)
        sl_outline_cache_begin_round(workspace->outlines);
    return workspace->outlines;
}

void sl_shape_workspace_free(shape_workspace *workspace, heap *heap)
{
    if (workspace->outlines) {
        sl_outline_cache_free(workspace->outlines, heap);
        sl_free(heap, workspace->outlines, sizeof *workspace->outlines);
        workspace->outlines = NULL;
    }
    ARRAY_FREE(heap, workspace->pairs);
    ARRAY_FREE(heap, workspace->partners);
    ARRAY_FREE(heap, workspace->manifolds);
    ARRAY_FREE(heap, workspace->batches);
    ARRAY_FREE(heap, workspace->lanes);
    ARRAY_FREE(heap, workspace->hits);
    ARRAY_FREE(heap, workspace->strays);
}
