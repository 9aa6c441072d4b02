el león estaba junto al río , y la mujer cubrió la boca de aquello .
el león estaba en el campo , y la mujer cubrió el lado de aquello .
el caballo estaba junto al río , y el pastor tocó el lado de aquello .
el horno estaba junto al río , y la mujer abrió la puerta de aquello .
el buey estaba en el valle , y su hermano vió la boca de aquello .
el pez estaba en el valle , y la mujer tocó la boca de aquello .
el buey estaba junto al río , y su hermano cubrió la boca de aquello .
el horno estaba en el campo , y el rey cubrió la puerta de aquello .
el horno estaba junto al río , y el siervo abrió la puerta de aquello .
la cueva estaba en el campo , y el pastor vió el lado de aquello .
el buey estaba junto al río , y la mujer tocó la boca de aquello .
el caballo estaba junto al río , y el siervo abrió la boca de aquello .
el pez estaba junto al río , y el siervo cubrió la boca de aquello .
el horno estaba en el valle , y el rey vió la puerta de aquello .
el foso estaba cerca de la ciudad , y su hermano abrió la puerta de aquello .
el horno estaba en el valle , y su hermano cubrió la puerta de aquello .
el pez estaba cerca de la ciudad , y el rey abrió la boca de aquello .
el caballo estaba junto al río , y el pastor cubrió el lado de aquello .
el león estaba en el valle , y el pastor cubrió la boca de aquello .
la cueva estaba en el campo , y el siervo tocó la sombra de aquello .
