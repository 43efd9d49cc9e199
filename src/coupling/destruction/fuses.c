// Setting off, copying and dropping the entries of the list of fuses.
#include "coupling/destruction/fuses.h"

#include "coupling/blast.h"

bool sl_set_off_fuses(coupling *coupling)
{
    destruction *destruction = &coupling->destruction;
    const uint32_t count = destruction->fuses.count;
    bool whole = true;
    for (uint32_t i = 0; i < count; i++) {
        const fuse lit = destruction->fuses.at[i];
        whole &= sl_detonate(coupling, lit.at, lit.radius, lit.material);
    }
    for (uint32_t i = count; i < destruction->fuses.count; i++)
        destruction->fuses.at[i - count] = destruction->fuses.at[i];
    destruction->fuses.count -= count;
    return whole;
}

bool sl_reserve_fuse_copies(coupling *to, const coupling *from)
{
    return ARRAY_RESERVE(to->heap, to->destruction.fuses,
                         (size_t)to->destruction.fuses.count + from->destruction.fuses.count);
}

void sl_copy_fuses(coupling *to, const coupling *from, box pixels, cell shift, const uint8_t *material_ids)
{
    for (uint32_t i = 0; i < from->destruction.fuses.count; i++) {
        const fuse lit = from->destruction.fuses.at[i];
        if (box_holds(pixels, lit.at))
            to->destruction.fuses.at[to->destruction.fuses.count++] =
                (fuse){{lit.at.x + shift.x, lit.at.y + shift.y},
                       lit.radius,
                       material_ids ? material_ids[lit.material] : lit.material};
    }
}

void sl_forget_fuses(coupling *coupling, box pixels)
{
    destruction *destruction = &coupling->destruction;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < destruction->fuses.count; i++)
        if (!box_holds(pixels, destruction->fuses.at[i].at))
            destruction->fuses.at[kept++] = destruction->fuses.at[i];
    destruction->fuses.count = kept;
}
