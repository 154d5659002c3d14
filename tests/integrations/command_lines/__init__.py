"""Makes scripts and commands at random, to compare skill-lint with the libraries that parse them."""
