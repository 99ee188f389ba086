<feed xmlns="http://www.w3.org/2005/Atom" xml:base="https://example.org/"><title>News</title>
<entry><id>1</id><updated>2027-01-04T12:00:00Z</updated><title type="html">Tea &amp;lt; coffee</title><link href="a"/></entry>
<entry><content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml"><p>Rain at noon</p></div></content></entry>
</feed>
