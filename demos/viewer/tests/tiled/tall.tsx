<?xml version="1.0" encoding="UTF-8"?>
<tileset name="tall" tilewidth="12" tileheight="20" tilecount="3" columns="3">
 <image source="tall.png" width="36" height="20"/>
</tileset>
