"""From public records to ledger, timeline, angle and paragraphs. The phrases are data."""
