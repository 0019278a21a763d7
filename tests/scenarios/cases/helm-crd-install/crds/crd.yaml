# The definition belongs here.
