"""How probable each way of understanding a sheet is, given its ink. It decides nothing and words nothing."""
