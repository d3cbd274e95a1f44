"""What archives, packs and vaults have in common: reading files, checking them, and merging."""
