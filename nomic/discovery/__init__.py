"""Plugin discovery: from entry points to loaded Plugins, and what is wrong with one."""
