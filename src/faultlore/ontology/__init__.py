"""Reading and writing ontologies, and resolving their imports."""
