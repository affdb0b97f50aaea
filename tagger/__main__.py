from tagger.cli.main import run

run()
