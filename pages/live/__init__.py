"""The server's side: the queue of jobs, the live channel, and all that leans on Streamlit."""
