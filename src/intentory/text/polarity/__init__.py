"""What turns a request around: refusals, and opposites such as on and off."""
