"""One esper processor a file. game/world.py puts them in order."""
