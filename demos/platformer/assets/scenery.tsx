<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" tiledversion="1.8.2" name="scenery" tilewidth="96" tileheight="96" tilecount="4" columns="0">
 <grid orientation="orthogonal" width="1" height="1"/>
 <tile id="0">
  <image width="80" height="96" source="art/oak.png"/>
 </tile>
 <tile id="1">
  <image width="80" height="96" source="art/maple.png"/>
 </tile>
 <tile id="2">
  <image width="48" height="32" source="art/bush.png"/>
 </tile>
 <tile id="3">
  <image width="96" height="80" source="art/cottage.png"/>
 </tile>
</tileset>
