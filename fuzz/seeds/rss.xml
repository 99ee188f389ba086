<?xml version="1.0" encoding="utf-8"?>
<rss version="2.0" xmlns:media="http://search.yahoo.com/mrss/"><channel><title>News</title><ttl>60</ttl>
<item><title><![CDATA[Bees <b>dance</b> &amp; sing&#8230;]]></title><pubDate>Mon, 04 Jan 2027 12:00:00 GMT</pubDate></item>
<item><description>&lt;p&gt;Caf&#233; opens&amp;#33;&lt;/p&gt;</description>
<media:content url="a.mp3" duration="60"><media:text start="00:00:03.000" end="12.5">Hello</media:text></media:content></item>
</channel></rss>
