"""The rules. Pure and synchronous: no Discord, database, wall clock or global random."""
