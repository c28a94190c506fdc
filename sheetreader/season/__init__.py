"""What people keep and do with stored sheets: intake, matching, questions and standings."""
