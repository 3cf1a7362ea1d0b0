"""Every stated limit. Each is above what users bring; past it comes a quick, clear refusal."""

TEXT_CHARACTERS = 10_000  # a longer query or example is skipped and counted
LINE_BYTES = 10_000_000  # of one line of a table or list
QUOTED_BYTES = 1_000_000  # of a quoted cell; a quote left open for longer is a stray one

# Compressed data may expand to this many bytes, or this many times its size if that is more.
EXPANDED_BYTES = 100_000_000
EXPANSION = 200
ARCHIVE_MEMBERS = 50_000

NESTING = 50  # levels of YAML or JSON
YAML_ALIASES = 1_000
YAML_REPEATED = 10_000_000  # characters that aliases may repeat

SHEET_CELLS = 100_000_000  # rows times columns of a sheet that is read
XLSX_ROWS = 1_048_575  # Excel's own, below the header
XLSX_CELL_CHARACTERS = 32_767  # Excel's own

CLUSTERS = 2_000
INTENTS = 2_000
