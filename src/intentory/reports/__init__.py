"""What a workspace shows to others: figures, trends, the HTML report and exports."""
