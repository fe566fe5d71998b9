"""Pages and workbooks for people."""
