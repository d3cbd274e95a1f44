"""Pages' properties: the RM's definitions, their values in front matter, and tables of them."""
