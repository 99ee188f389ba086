# Replies about the web. replies.ftl says how these are written.
