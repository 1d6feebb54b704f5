# The built-in shader headers are compiled into the program.
