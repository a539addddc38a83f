#include "net/virtual/ledger.h"

#include <string.h>

void ledger_free(ledger *book)
{
    writer_free(&book->entries);
}

uint32_t ledger_end(const ledger *book)
{
    return (uint32_t)(book->entries.size / sizeof(ledger_entry));
}

void ledger_cut(ledger *book, uint32_t tick)
{
    if (tick < ledger_end(book))
        book->entries.size = tick * sizeof(ledger_entry);
}

void ledger_write(ledger *book, uint32_t tick, const ledger_entry *entry)
{
    ledger_cut(book, tick);
    size_t gap = (tick - ledger_end(book)) * sizeof *entry;
    uint8_t *room = writer_extend(&book->entries, gap + sizeof *entry);
    if (room == NULL)
        return;
    memset(room, 0, gap);
    memcpy(room + gap, entry, sizeof *entry);
}

const ledger_entry *ledger_at(const ledger *book, uint32_t tick)
{
    const ledger_entry *entries = (const void *)book->entries.bytes;
    return tick < ledger_end(book) && entries[tick].match != 0 ? &entries[tick] : NULL;
}
