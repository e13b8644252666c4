"""What a report is made of. A track fills these in, and `report` renders them."""
