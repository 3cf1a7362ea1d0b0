from intentory.cli import run

run()
