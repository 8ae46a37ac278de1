"""Moving everything private to another machine: `backup` writes an archive, and `restore` merges one in."""
