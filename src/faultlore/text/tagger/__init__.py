"""The tagger: nested entities, their fine types and their relations, from one pass."""
