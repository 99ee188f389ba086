# Replies about the web. replies.ftl says how these are written.

## Pages

the-page = the page at { $host }
page-read = { $parts ->
    [1] I read { $source }.
   *[other] I read part { $part } of { $parts } of { $source }.
}
page-goes-on = [The text is cut here. For more, read the same url with part { $next }.]
page-no-part = { $source } has no part { $part }. It ends with part { $parts }.
page-not-web = I can only read a full address that starts with http or https
page-credentials = I don't fetch an address that has a user name or a password in it
page-private = I won't fetch from { $host }: it isn't a public address, and it isn't in the setting web.private_hosts
page-redirects = { $source } redirects too many times
page-format = I can't read { $source }, because its type is { $format }. I read HTML, PDF, docx, xlsx, CSV, plain text, Markdown and JSON
page-tangled = { $source } is too complicated for me to read
page-damaged = { $source } is damaged, locked or too heavy for me to read
page-binary = { $source } holds data, not text
page-empty = I found no text in { $source }

## Searches

the-search-server = the search server
search-found = { $count ->
    [0] The search found nothing.
    [one] I found 1 result.
   *[other] I found { $count } results.
}
search-what = I need some words to search for.
search-too-long = That search is too long. It can have { $most } characters.
search-blocked = { $source } is turning my searches away for now. Try again later
search-json-off = { $source } refused me. Its search.formats setting must include json
search-engines-down = { $source } got no answer from its search engines

## Files

file-unread = I cannot read { $name }: { $error }.
