"""What is particular to chats and calls: small talk and answers."""
