"""What one record offers for one field, each with the evidence that the record alone gives."""
