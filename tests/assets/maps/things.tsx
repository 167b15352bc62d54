<tileset name="things" objectalignment="center" fillmode="preserve-aspect-fit">
 <tileoffset x="0" y="2"/>
 <tile id="0" type="tree"><image source="art/tree.png" width="16" height="24"/></tile>
 <tile id="3" type="box" x="4" y="2" width="6" height="6"><image source="art/all.png" width="32" height="32"/></tile>
</tileset>
