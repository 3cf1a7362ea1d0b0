"""What is particular to chats and calls: small talk, answers and speech."""
