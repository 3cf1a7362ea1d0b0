"""Users' files to tables and back.

`sources` lists the files, `files` gives their bytes, `tables` and `bots` parse them, and a module
for each shape (`logs`, `examples`, `graphs`...) gives the columns that the rest works with.
"""
