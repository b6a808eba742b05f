<p:PcGts><Page imageFilename="a.png" imageWidth="90" imageHeight="70">
<TextLine id="a"><Coords points="0,0 30,0 30,9"/><Baseline><Point x="1" y="2"/></Baseline>
<Word><TextEquiv index="1"><Unicode>a<![CDATA[<]]></Unicode></TextEquiv></Word></TextLine>
</Page></p:PcGts>
