"""What needs several sources: corrections and repairs."""
