<?xml version="1.0" encoding="ISO-8859-1"?>
<alto><Description><MeasurementUnit>mm10</MeasurementUnit></Description>
<Layout><Page WIDTH="90" HEIGHT="70">
<TextLine ID="a" HPOS="1" VPOS="2" WIDTH="30" HEIGHT="9"><String CONTENT="a&#233;"/><SP/><HYP CONTENT="-"/></TextLine>
<TextLine BASELINE="0 8 30 9"><Shape><Polygon POINTS="0 0 30 0 30 9"/></Shape><String CONTENT="b"/></TextLine>
</Page></Layout></alto>
