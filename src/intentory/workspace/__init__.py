"""What is kept between runs: the files of each run, and the journal of decisions."""
