<?xml version="1.0" encoding="utf-8"?>
<multistatus xmlns="DAV:" xmlns:A="urn:ietf:params:xml:ns:carddav" xmlns:C="urn:ietf:params:xml:ns:caldav">
<response><href>/ada/friends%20book/</href><propstat><prop><displayname>Friends &amp; family</displayname>
<resourcetype><collection/><A:addressbook/></resourcetype><C:comp name="VEVENT"/></prop>
<status>HTTP/1.1 200 OK</status></propstat></response>
<response><href>../1.vcf</href><propstat><prop><getetag>"1"</getetag><A:address-data>BEGIN:VCARD&#13;
FN:Ada Example
<![CDATA[EMAIL:ada@example.org]]>
END:VCARD</A:address-data></prop></propstat></response>
</multistatus>
