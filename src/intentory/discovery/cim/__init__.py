"""The Click Intent Model (Hakkani-Tür et al. 2013), as published."""
